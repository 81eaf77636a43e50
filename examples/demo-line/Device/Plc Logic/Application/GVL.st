{attribute 'qualified_only'}
VAR_GLOBAL
    // Tank
    rSetpoint : REAL := 40.0; // wanted level, %
    rLevel : REAL := 40.0; // measured level, %
    rValve : REAL := 40.0; // inlet valve opening, %
    xLevelHigh : BOOL; // the tank is nearly full

    // Conveyor
    xConveyorOn : BOOL := TRUE; // the operator wants the belt to run
    xConveyorPermit : BOOL; // no interlock holds the belt
    xJam : BOOL; // a part blocked the light barrier; stays until reset
    xReset : BOOL; // acknowledges a jam
    xPartPresent : BOOL; // light barrier at the end of the belt
    eConveyor : E_ConveyorState;
END_VAR
VAR_GLOBAL RETAIN
    udiParts : UDINT; // parts delivered; survives a power cut
END_VAR
