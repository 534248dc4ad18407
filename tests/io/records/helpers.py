def spans(reading, layer=0):
    return [span for document in reading.layers[layer].documents for span in document.spans]


def found(reading, layer=0):
    return [(d.id, s.start, s.end, s.label) for d in reading.layers[layer].documents for s in d.spans]


def named(reading, layer=0):
    return [(s.text(d.text), s.label) for d in reading.layers[layer].documents for s in d.spans]


def said(reading):
    return " ".join(map(str, reading.problems))
