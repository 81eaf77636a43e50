// Step sequencer with a least and a longest time per step, hold and abort.
// In a CASE on iStep, set the step's outputs and its xStepDone, tMin and tMax; then call the block.
FUNCTION_BLOCK FB_Sequencer
VAR_INPUT
    iSteps : INT := 1; // the number of the last step
    xStart : BOOL; // on a rising edge, while idle
    xStepDone : BOOL; // the condition to leave the step; cleared at each change of step
    tMin : TIME; // cleared at each change of step
    tMax : TIME; // 0 for no limit; cleared at each change of step
    iNext : INT; // the step to branch to, or 0 for the following one; cleared at each change of step
    xHold : BOOL; // freezes the step and its time
    xAbort : BOOL; // back to idle at once
    xReset : BOOL; // a rising edge after a timeout gives the step its time again
END_VAR
VAR_OUTPUT
    iStep : INT; // 0 while idle
    xEntry : BOOL; // the step has just begun
    tStep : TIME; // spent in this step
    xBusy : BOOL;
    xDone : BOOL; // for one call, after the last step
    xTimeout : BOOL; // the sequence stands in iStep
END_VAR
VAR
    trigStart : R_TRIG;
    trigReset : R_TRIG;
    tNow : TIME;
    tLast : TIME;
    iTarget : INT;
END_VAR
trigStart(CLK := xStart);
trigReset(CLK := xReset);
tNow := TIME();
xEntry := FALSE;
xDone := FALSE;
iTarget := -1;

IF xAbort THEN
    iTarget := 0;
ELSIF iStep = 0 THEN
    IF trigStart.Q AND NOT xHold THEN
        iTarget := 1;
    END_IF
ELSIF xTimeout THEN
    IF trigReset.Q THEN
        xTimeout := FALSE;
        tStep := T#0MS;
    END_IF
ELSIF NOT xHold THEN
    tStep := tStep + (tNow - tLast);
    IF xStepDone AND tStep >= tMin THEN
        iTarget := SEL(iNext > 0, iStep + 1, iNext);
    ELSE
        xTimeout := tMax > T#0MS AND tStep >= tMax;
    END_IF
END_IF

IF iTarget >= 0 THEN
    xDone := iTarget > iSteps;
    iStep := SEL(xDone, iTarget, 0);
    xEntry := iStep > 0;
    xTimeout := FALSE;
    tStep := T#0MS;
    // What the last step set must not end or time the next one.
    xStepDone := FALSE;
    tMin := T#0MS;
    tMax := T#0MS;
    iNext := 0;
END_IF
xBusy := iStep > 0;
tLast := tNow;
END_FUNCTION_BLOCK
