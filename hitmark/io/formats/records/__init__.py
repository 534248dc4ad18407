from hitmark.io.formats.base import Format

FORMATS: tuple[Format, ...] = ()
