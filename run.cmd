@echo off
rem Installs what is needed, then starts the hub and the simulator. Arguments go to `anywheel`.
setlocal
set "PYTHON=%~dp0.venv\Scripts\python.exe"
set INSTALL="%~dp0scripts\install.py" "maps,study,vr"

if not exist "%PYTHON%" goto install
"%PYTHON%" %INSTALL% --ready 2>nul
if "%errorlevel%"=="0" goto start

:install
rem Any Python will do here: install.py looks for one that has Anywheel's packages.
set "CHECK=import sys; sys.exit(sys.version_info < (3, 8))"
set "ANY=py -3"
%ANY% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto found
set "ANY=python"
%ANY% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto found
echo Anywheel needs Python 3.11 to 3.14. Get it from python.org and run this again, or use the zip.
echo Anywheel necesita Python de 3.11 a 3.14. Descargalo de python.org y repite esto, o usa el zip.
goto failed

:found
%ANY% %INSTALL%
if not "%errorlevel%"=="0" goto failed

:start
"%PYTHON%" -m anywheel %*
rem A crash gives a negative status, which `if errorlevel` would take for success.
if "%errorlevel%"=="0" exit /b 0

:failed
rem After a double click, the window would close before the message could be read.
if "%~1"=="" pause
exit /b 2
