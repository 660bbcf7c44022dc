"""One driver for each chip. Private to Funfair: any name here may change."""
