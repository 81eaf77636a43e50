// Stands in for the tank and the belt: turns the outputs into sensor values.
PROGRAM PRG_Plant
VAR_INPUT
    xPartStuck : BOOL; // set this to provoke a jam
END_VAR
VAR
    fbTank : FB_TankModel;
    iBeltPosition : INT; // in cycles of travel; a part comes every 150
END_VAR

fbTank(rValve := GVL.rValve);
GVL.rLevel := fbTank.rLevel;

IF GVL_IO.xConveyorMotor THEN
    iBeltPosition := (iBeltPosition + 1) MOD 150;
END_IF
GVL.xPartPresent := iBeltPosition >= 120 OR xPartStuck;
END_PROGRAM
