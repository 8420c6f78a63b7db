from portable.build import build

build()
