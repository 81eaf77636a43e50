// A first-order lag behind a dead time of 0.3 s, with a gain of 1. It starts at rest at 40 %.
FUNCTION_BLOCK FB_TankModel
VAR_INPUT
    rValve : REAL;
    rTimeConstant : REAL := 2.0; // s
END_VAR
VAR_OUTPUT
    rLevel : REAL := 40.0;
END_VAR
VAR
    arPipe : ARRAY[0..29] OF REAL := [30(40.0)]; // the valve's openings over the last 30 cycles
    iOldest : INT;
END_VAR

rLevel := rLevel + (arPipe[iOldest] - rLevel) * GVL_Const.CYCLE / rTimeConstant;
arPipe[iOldest] := rValve;
iOldest := (iOldest + 1) MOD 30;
END_FUNCTION_BLOCK
