// Drives the belt and counts the parts.
PROGRAM PRG_Conveyor
VAR
    fbMotor : FB_Motor;
    fbPartArrived : R_TRIG;
END_VAR

fbMotor(xOn := GVL.xConveyorOn, xPermit := GVL.xConveyorPermit);
GVL_IO.xConveyorMotor := fbMotor.xRun;
GVL_IO.xHorn := fbMotor.xWarn;
GVL.eConveyor := fbMotor.State();

fbPartArrived(CLK := GVL.xPartPresent);
IF fbPartArrived.Q THEN
    GVL.udiParts := GVL.udiParts + 1;
END_IF
END_PROGRAM
