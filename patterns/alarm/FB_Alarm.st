// Alarm with a delay and an acknowledge. It stays pending until it has both gone and been acknowledged.
FUNCTION_BLOCK FB_Alarm
VAR_INPUT
    xCondition : BOOL;
    xAcknowledge : BOOL; // on a rising edge, so a stuck button acknowledges nothing
    xSuppress : BOOL; // ignore the condition, such as while the unit is off
    tDelay : TIME;
END_VAR
VAR_OUTPUT
    xActive : BOOL; // the condition holds
    xUnacknowledged : BOOL; // for the horn
    xPending : BOOL; // active or unacknowledged
    xLamp : BOOL; // flashes until acknowledged, then steady while active
    udiCount : UDINT; // how often it has come
END_VAR
VAR
    tonDelay : TON;
    trigAcknowledge : R_TRIG;
END_VAR
tonDelay(IN := xCondition AND NOT xSuppress, PT := tDelay);
trigAcknowledge(CLK := xAcknowledge);
IF tonDelay.Q AND NOT xActive THEN
    xUnacknowledged := TRUE;
    udiCount := udiCount + 1;
ELSIF trigAcknowledge.Q THEN
    xUnacknowledged := FALSE;
END_IF
xActive := tonDelay.Q;
xPending := xActive OR xUnacknowledged;
// All lamps flash in step, since they share the controller's clock.
xLamp := SEL(xUnacknowledged, xActive, TIME_TO_UDINT(TIME()) MOD 1000 < 500);
END_FUNCTION_BLOCK
