{attribute 'qualified_only'}
VAR_GLOBAL CONSTANT
    CYCLE : REAL := 0.01; // interval of MainTask, s
END_VAR
