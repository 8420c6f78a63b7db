@echo off
rem Installs what is needed, then starts the hub and the simulator. Arguments go to `anywheel`.
setlocal
set "VENV=%~dp0.venv"
set "PYTHON=%VENV%\Scripts\python.exe"

if exist "%PYTHON%" goto install
set "CHECK=import sys; sys.exit(sys.version_info < (3, 11))"
py -3 -c "%CHECK%" 2>nul && py -3 -m venv "%VENV%" && goto install
python -c "%CHECK%" 2>nul && python -m venv "%VENV%" && goto install
echo Anywheel needs Python 3.11 or newer. Get it from python.org, then run this again.
goto failed

:install
fc /b "%~dp0constraints.txt" "%VENV%\constraints.txt" >nul 2>nul && fc /b "%~dp0pyproject.toml" "%VENV%\installed.toml" >nul 2>nul && goto start
echo Installing Anywheel's Python packages into .venv; this takes a minute, once. No system package is needed.
pushd "%~dp0"
"%PYTHON%" -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[maps,study,vr]"
set "RESULT=%errorlevel%"
popd
if not "%RESULT%"=="0" (
    echo The installation failed, for the reason above. Check the network, then run this again.
    goto failed
)
copy /y "%~dp0constraints.txt" "%VENV%\constraints.txt" >nul
copy /y "%~dp0pyproject.toml" "%VENV%\installed.toml" >nul

:start
"%PYTHON%" -m anywheel %*
rem A crash gives a negative status, which `if errorlevel` would take for success.
if "%errorlevel%"=="0" exit /b 0

:failed
rem After a double click, the window would close before the message could be read.
if "%~1"=="" pause
exit /b 2
