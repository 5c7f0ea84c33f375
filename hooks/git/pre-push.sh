hookshield_refs=$(cat)
printf '%s\n' "$hookshield_refs" | "$hookshield" hook pre-push "$@" || exit
# Whatever runs next needs the same refs on its input.
if [ -n "$hookshield_refs" ]; then exec <<REFS
$hookshield_refs
REFS
fi
