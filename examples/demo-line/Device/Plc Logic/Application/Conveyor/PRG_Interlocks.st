// Decides whether the belt may run.
PROGRAM PRG_Interlocks
VAR
    tJam : TON;
    xSafetyOk : BOOL;
END_VAR

NETWORK Safety chain
  GVL_IO.xEStopOk GVL_IO.xGuardClosed -> xSafetyOk

NETWORK Jam
// A part that stays in the light barrier while the belt runs is stuck.
  GVL_IO.xConveyorMotor GVL.xPartPresent tJam(PT := T#2S) -> S:GVL.xJam

NETWORK Jam reset
  GVL.xReset -> R:GVL.xJam

NETWORK Permit
  xSafetyOk GVL_IO.xMotorOk /GVL.xJam /GVL.xLevelHigh -> GVL.xConveyorPermit
END_PROGRAM
