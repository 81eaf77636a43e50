// Moves a setpoint towards its target at a limited rate, with separate rates up and down.
FUNCTION_BLOCK FB_Ramp
VAR_INPUT
    rTarget : REAL; // ignored while it is no finite number
    rRateUp : REAL := 1.0; // units per second; 0 holds
    rRateDown : REAL := 1.0; // units per second; 0 holds
    xHold : BOOL;
    xPreset : BOOL; // while TRUE, the output is rPreset
    rPreset : REAL;
END_VAR
VAR_OUTPUT
    rOut : REAL;
    xAtTarget : BOOL;
END_VAR
VAR
    fbCycle : FB_CycleTime;
    lrOut : LREAL; // a REAL would swallow the small steps of a slow ramp
END_VAR
fbCycle();
IF xPreset THEN
    IF F_IsFinite(rPreset) THEN
        lrOut := rPreset;
    END_IF
ELSIF NOT xHold AND F_IsFinite(rTarget) AND F_IsFinite(rRateUp) AND F_IsFinite(rRateDown) THEN
    lrOut := LIMIT(lrOut - ABS(rRateDown) * fbCycle.lrSeconds, rTarget, lrOut + ABS(rRateUp) * fbCycle.lrSeconds);
END_IF
rOut := LREAL_TO_REAL(lrOut);
xAtTarget := rOut >= rTarget AND rOut <= rTarget;
END_FUNCTION_BLOCK
