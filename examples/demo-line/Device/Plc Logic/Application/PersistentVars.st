//@ persistent
{attribute 'qualified_only'}
VAR_GLOBAL PERSISTENT RETAIN
    stGains : ST_PidGains := (rKp := 0.8, rTn := 3.0, rTv := 0.0); // of the level controller; safe but sluggish
    rLevelLimit : REAL := 90.0; // the belt stops above this level, %
END_VAR
