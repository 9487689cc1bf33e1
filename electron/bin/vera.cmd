@echo off
rem The command line of the desktop app. Run as Node, the app prints no blank first line and can read standard input.
setlocal
set ELECTRON_RUN_AS_NODE=1
rem It writes UTF-8, so the console is switched to that for as long as it runs. chcp would use up standard input.
for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "VERA_CODE_PAGE=%%p"
chcp 65001 <nul >nul
"%~dp0..\..\Vera.exe" "%~dp0..\app\dist\cli.js" %*
set VERA_EXIT_CODE=%errorlevel%
chcp %VERA_CODE_PAGE% <nul >nul
exit /b %VERA_EXIT_CODE%
