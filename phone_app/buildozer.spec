# The Android build; see docs/app.md. tests/phone_app/test_apk_spec.py checks this file.
[app]
title = Anywheel
package.name = anywheel
package.domain = org.anywheel
version = 0.1.0

source.dir = .
source.include_exts = py,kv,toml,png
source.exclude_dirs = bin

# Only recipes that python-for-android keeps up itself. The link is plain sockets and JSON.
requirements = python3,kivy,pyjnius

icon.filename = %(source.dir)s/anywheel_phone/pictures/icon.png
icon.adaptive_foreground.filename = %(source.dir)s/anywheel_phone/pictures/icon_front.png
icon.adaptive_background.filename = %(source.dir)s/anywheel_phone/pictures/icon_back.png
presplash.filename = %(source.dir)s/anywheel_phone/pictures/icon_front.png
android.presplash_color = #090d17

orientation = landscape, landscape-reverse
android.manifest.orientation = sensorLandscape
fullscreen = 1

android.permissions = android.permission.INTERNET, android.permission.VIBRATE
# A restored backup would give two phones one id, and so one seat.
android.allow_backup = False

android.api = 36
android.minapi = 24
android.ndk_api = 24
android.ndk = 28c
android.archs = arm64-v8a, armeabi-v7a
p4a.branch = master

[buildozer]
log_level = 2
warn_on_root = 1
