// Holds the level of the tank.
PROGRAM PRG_Tank
VAR
    fbPid : FB_PID;
    xStarted : BOOL;
END_VAR

IF NOT xStarted THEN
    fbPid.TakeOver(rPresentOutput := GVL.rValve, rPresentActual := GVL.rLevel);
    xStarted := TRUE;
END_IF

fbPid(rSetpoint := GVL.rSetpoint, rActual := GVL.rLevel, stGains := PersistentVars.stGains);
GVL.rValve := fbPid.rOutput;
GVL_IO.iValve := REAL_TO_INT(GVL.rValve * 100.0);

GVL.xLevelHigh := GVL.rLevel > PersistentVars.rLevelLimit;
END_PROGRAM
