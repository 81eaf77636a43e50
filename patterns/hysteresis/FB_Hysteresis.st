// Two-point switch with hysteresis. With rOn above rOff it switches on when the value rises; otherwise when it falls.
FUNCTION_BLOCK FB_Hysteresis
VAR_INPUT
    xEnable : BOOL := TRUE;
    rValue : REAL;
    rOn : REAL;
    rOff : REAL;
END_VAR
VAR_OUTPUT
    xOut : BOOL; // FALSE while disabled or while the value is no finite number
END_VAR
IF NOT xEnable OR NOT F_IsFinite(rValue) THEN
    xOut := FALSE;
ELSIF rOn >= rOff THEN
    xOut := rValue >= rOn OR (xOut AND rValue > rOff);
ELSE
    xOut := rValue <= rOn OR (xOut AND rValue < rOff);
END_IF
END_FUNCTION_BLOCK
