// Measures the time between two calls, so that a block needs no cycle time as a parameter.
FUNCTION_BLOCK FB_CycleTime
VAR_INPUT
    tLongest : TIME := T#1S; // a longer gap, such as after a stop of the controller, counts as this much
END_VAR
VAR_OUTPUT
    lrSeconds : LREAL; // 0 in the first call
END_VAR
VAR
    ltNow : LTIME;
    ltLast : LTIME;
    xCalled : BOOL;
END_VAR
ltNow := LTIME();
IF xCalled THEN
    lrSeconds := MIN(ULINT_TO_LREAL(LTIME_TO_ULINT(ltNow - ltLast)) / 1.0E9, TIME_TO_LREAL(tLongest) / 1000.0);
END_IF
ltLast := ltNow;
xCalled := TRUE;
END_FUNCTION_BLOCK
