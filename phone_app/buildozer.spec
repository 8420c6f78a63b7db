# The Android build; see docs/contributing/building.md. tests/phone_app/test_apk_spec.py checks this file.
[app]
title = Anywheel
package.name = anywheel
package.domain = org.anywheel
version = 0.1.0

source.dir = .
source.include_exts = py,kv,toml,png
source.exclude_dirs = bin

# Everything that goes into the app, with its version. The link is plain sockets and JSON; the names after
# pyjnius are Kivy's and pyjnius's needs. python-for-android installs those with this computer's pip, so they
# must be pure Python, which later versions of chardet and charset_normalizer are not. It knows the latter by
# that spelling only: left out, it picks a wheel for Android, which that pip refuses.
requirements = python3==3.14.2,hostpython3==3.14.2,kivy==2.3.1,pyjnius==1.7.0,certifi==2026.10.19.post1,chardet==5.2.0,charset_normalizer==2.1.1,filetype==1.2.0,idna==3.22,requests==2.34.2,six==1.17.0,urllib3==2.8.1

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

# From 36 on, Android keeps Back from the app, and ignores its orientation on tablets.
android.api = 34
android.minapi = 24
android.ndk_api = 24
android.ndk = 28c
android.archs = arm64-v8a, armeabi-v7a
# Release 2026.05.09, which is the version in constraints.txt.
p4a.branch = master
p4a.commit = 58d21141f17c889bf8585f5665921d72028f8831

[buildozer]
log_level = 2
warn_on_root = 1
