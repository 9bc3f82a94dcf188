#!/bin/sh
# A scripted member of the panel. It keeps its brief, and notes its part in ./parts.
# $OBJECTORS lists the lenses that object, each with a round, such as "C1 A2".
part=$PLANKIT_ROLE${PLANKIT_LENS-}${PLANKIT_CONCERN-}-$PLANKIT_ROUND
cat >"brief-$part"
echo "$part" >>parts
case $PLANKIT_ROLE in
triager) printf '**Verdict:** ACCEPT\n**Type:** bug\n**Kind:** bug-fix\n' ;;
drafter)
    printf '**Summary:** Add a lid.\n\n**Test plan:**\n- **Regression tests:** "shuts" fails today.\n\n'
    [ "$PLANKIT_ROUND" = 1 ] || printf '**Sub-issues to file:**\n- Paint the hive — in green\n\n'
    printf '### Task 1: Lid\n\n**Files:**\n- Create: lid.txt\n\n- [ ] Cut it. Done when: it shuts.\n'
    ;;
lens)
    case ${OBJECTORS-} in
    *"$PLANKIT_LENS$PLANKIT_ROUND"*) printf '**Verdict:** REVISE-MAJOR\n\n**Key concerns:**\n- Too heavy\n- No hinge\n' ;;
    *) printf '**Verdict:** REVISE-MINOR\n\n**Key concerns:**\n- Sand it, says %s\n' "$part" ;;
    esac
    ;;
refuter) printf '**Outcome:** %s\n\n- It is made of cork.\n- Cork floats.\n' "${OUTCOME-REFUTED}" ;;
esac
