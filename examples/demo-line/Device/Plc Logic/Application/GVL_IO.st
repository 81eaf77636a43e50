{attribute 'qualified_only'}
VAR_GLOBAL
    xEStopOk : BOOL := TRUE; // emergency stop circuit is closed
    xGuardClosed : BOOL; // switch on the guard door
    xMotorOk : BOOL := TRUE; // motor protection has not tripped
    xConveyorMotor : BOOL; // contactor of the belt motor
    xHorn : BOOL; // warns before the belt starts
    iValve : INT; // inlet valve, 0 to 10000
END_VAR
