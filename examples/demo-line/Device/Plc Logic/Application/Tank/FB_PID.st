// PID controller with an output of 0 to 100 %.
FUNCTION_BLOCK FB_PID
VAR_INPUT
    rSetpoint : REAL;
    rActual : REAL;
    stGains : ST_PidGains;
END_VAR
VAR_OUTPUT
    rOutput : REAL;
    rError : REAL;
END_VAR
VAR
    rIntegral : REAL;
    rSlope : REAL; // of the actual value, filtered, per second
    rPrevious : REAL;
    rUnlimited : REAL;
END_VAR

rError := rSetpoint - rActual;

// The derivative acts on the actual value, so that a new setpoint does not kick the output.
rSlope := rSlope + 0.2 * ((rActual - rPrevious) / GVL_Const.CYCLE - rSlope);
rPrevious := rActual;

rUnlimited := rIntegral + stGains.rKp * (rError - stGains.rTv * rSlope);
rOutput := LIMIT(0.0, rUnlimited, 100.0);

// The integral rests while it would only push the output further past its limit.
IF stGains.rTn > 0.0 AND (rUnlimited < 100.0 OR rError < 0.0) AND (rUnlimited > 0.0 OR rError > 0.0) THEN
    rIntegral := rIntegral + stGains.rKp * rError * GVL_Const.CYCLE / stGains.rTn;
END_IF

// Takes over a process without a jump in the output.
METHOD TakeOver
VAR_INPUT
    rPresentOutput : REAL;
    rPresentActual : REAL;
END_VAR

rIntegral := rPresentOutput;
rPrevious := rPresentActual;
rSlope := 0.0;
END_METHOD
END_FUNCTION_BLOCK
