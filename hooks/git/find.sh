# A graphical git client may have a short PATH, so `shield init` notes where the command is.
hookshield=$(command -v shield || git config --get hookshield.command || true)
if [ ! -x "$hookshield" ]; then
  echo "hookshield: cannot find the 'shield' command, so nothing was checked and git stops here." >&2
  echo "  Install hookshield, then run 'shield init' in this repository." >&2
  exit 2
fi
