{attribute 'qualified_only'}
VAR_GLOBAL
    xEnable : BOOL := TRUE;
    xReset : BOOL; // clears a fault, and then itself
    eState : E_State;
    eFault : E_Fault;
    rFlowSetpoint : REAL;
END_VAR
VAR_GLOBAL RETAIN
    stSettings : ST_Settings;
    udiStarts : UDINT; // of the compressor
END_VAR
