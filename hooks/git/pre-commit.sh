"$hookshield" hook pre-commit || exit
