#!/bin/sh
# A scripted agent whose plan passes in round 3. It appends each phase that it finishes to ./finished.
# In the phase that $KILL_INSIDE names, it does half its work and kills the run.
phase=$PLANKIT_PHASE-$PLANKIT_ROUND
cat >"brief-$phase"

half() { [ "$phase" != "${KILL_INSIDE-}" ] || { kill -KILL "$PPID" && exit 1; }; }
case $phase in
plan-*)
    printf '# Mailer\n\n## Tasks\n\n1. ⏳ T-01: Retry a send in src/mail.rs\n' >"$PLANKIT_OUTPUT"
    half
    printf '   - Acceptance: its test passes.\n' >>"$PLANKIT_OUTPUT"
    ;;
revise-*)
    printf '   - Answers %s\n' "$PLANKIT_ISSUES" >>"$PLANKIT_OUTPUT"
    half
    printf '   - Revised in round %s\n' "$PLANKIT_ROUND" >>"$PLANKIT_OUTPUT"
    ;;
critic-*)
    case $PLANKIT_ROUND in
    1) printf '## Major\n- **[MAJ-1] No limit**\n- **[MAJ-2] No jitter**\n' && verdict=REVISE ;;
    2) printf '## Major\n- **[MAJ-1] Bounces are lost**\n' && verdict=REVISE ;;
    *) printf '## Major\nNone.\n' && verdict=PASS ;;
    esac >"$PLANKIT_OUTPUT"
    half
    printf '\n## Verdict: %s\n' "$verdict" >>"$PLANKIT_OUTPUT"
    ;;
esac
echo "$phase $PLANKIT_MODEL" >>finished
