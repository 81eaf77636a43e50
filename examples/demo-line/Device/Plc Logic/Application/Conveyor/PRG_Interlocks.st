// Decides whether the belt may run.
PROGRAM PRG_Interlocks
VAR
    tJam : TON;
    xSafetyOk : BOOL;
END_VAR

xSafetyOk := GVL_IO.xEStopOk AND GVL_IO.xGuardClosed;

// A part that stays in the light barrier while the belt runs is stuck.
tJam(IN := GVL_IO.xConveyorMotor AND GVL.xPartPresent, PT := T#2S);
GVL.xJam := (tJam.Q OR GVL.xJam) AND NOT GVL.xReset;

GVL.xConveyorPermit := xSafetyOk AND GVL_IO.xMotorOk AND NOT GVL.xJam AND NOT GVL.xLevelHigh;
END_PROGRAM
