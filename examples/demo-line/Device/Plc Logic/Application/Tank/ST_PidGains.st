TYPE ST_PidGains :
STRUCT
    rKp : REAL; // proportional gain
    rTn : REAL; // integral time, s; 0 turns the integral off
    rTv : REAL; // derivative time, s
END_STRUCT
END_TYPE
