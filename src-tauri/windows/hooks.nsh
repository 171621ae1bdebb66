; Puts `nxready` on the user's Path. NSIS cuts long strings short, so PowerShell edits it.

!define NXREADY_HOOKS "${__FILEDIR__}"

!macro NXREADY_EDIT_PATH CHANGE
  InitPluginsDir
  File "/oname=$PLUGINSDIR\user-path.ps1" "${NXREADY_HOOKS}\user-path.ps1"
  Push $0
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$PLUGINSDIR\user-path.ps1" ${CHANGE} "$INSTDIR"'
  Pop $0
  ${If} $0 == 0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${Else}
    DetailPrint "Could not change your Path. Please ${CHANGE} $INSTDIR by hand."
  ${EndIf}
  Pop $0
!macroend

!macro NSIS_HOOK_POSTINSTALL
  !insertmacro NXREADY_EDIT_PATH add
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  !insertmacro NXREADY_EDIT_PATH remove
!macroend
