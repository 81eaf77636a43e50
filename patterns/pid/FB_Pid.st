// PID controller with anti-windup and bumpless transfer between manual and automatic.
// The derivative acts on the filtered measurement, so a setpoint step gives no kick. Retuning causes no jump.
FUNCTION_BLOCK FB_Pid
VAR_INPUT
    rSetpoint : REAL;
    rActual : REAL;
    rGain : REAL := 1.0; // negative when more output lowers the actual value
    tIntegral : TIME; // 0 turns the integral action off
    tDerivative : TIME;
    rMin : REAL := 0.0;
    rMax : REAL := 100.0;
    xManual : BOOL;
    rManual : REAL;
END_VAR
VAR_OUTPUT
    rOut : REAL;
    xLimited : BOOL;
    xInvalid : BOOL; // an input is no finite number, or rMin is above rMax; the automatic output holds
END_VAR
VAR CONSTANT
    FILTER_RATIO : LREAL := 8.0; // the derivative time over its filter's time constant
END_VAR
VAR
    fbCycle : FB_CycleTime;
    lrError : LREAL;
    lrIntegral : LREAL;
    lrDerivative : LREAL; // without the gain
    lrTd : LREAL;
    lrDirect : LREAL;
    lrNext : LREAL;
    rLastActual : REAL;
    rLastGain : REAL;
    xRunning : BOOL; // the last call was automatic and valid
    xResume : BOOL; // the next automatic call continues from rOut
END_VAR
fbCycle();
xInvalid := rMin > rMax OR NOT (F_IsFinite(rSetpoint) AND F_IsFinite(rActual) AND F_IsFinite(rGain)
    AND F_IsFinite(rMin) AND F_IsFinite(rMax));
IF xManual OR xInvalid THEN
    IF xManual AND F_IsFinite(rManual) AND rMin <= rMax THEN
        rOut := LIMIT(rMin, rManual, rMax);
    END_IF
    xLimited := FALSE;
    xResume := xResume OR xManual OR xRunning;
    xRunning := FALSE;
    RETURN;
END_IF

lrError := REAL_TO_LREAL(rSetpoint) - rActual;
lrTd := TIME_TO_LREAL(tDerivative) / 1000.0;
IF xRunning AND lrTd > 0.0 THEN
    lrDerivative := (lrDerivative * lrTd / FILTER_RATIO - lrTd * (rActual - rLastActual))
        / (lrTd / FILTER_RATIO + fbCycle.lrSeconds);
ELSE
    lrDerivative := 0.0;
END_IF
lrDirect := rGain * (lrError + lrDerivative);

IF xResume THEN
    lrIntegral := rOut - lrDirect;
ELSIF xRunning AND tIntegral > T#0MS THEN
    lrIntegral := lrIntegral + (rLastGain - rGain) * (lrError + lrDerivative);
    lrNext := lrIntegral + rGain * lrError * fbCycle.lrSeconds * 1000.0 / TIME_TO_LREAL(tIntegral);
    // The integral may carry the output up to a limit, but never further into it.
    lrIntegral := LIMIT(MIN(lrIntegral, rMin - lrDirect), lrNext, MAX(lrIntegral, rMax - lrDirect));
    // When the limits have moved in, it follows them.
    lrIntegral := LIMIT(MIN(rMin, rMin - lrDirect), lrIntegral, MAX(rMax, rMax - lrDirect));
END_IF

rOut := LREAL_TO_REAL(LIMIT(rMin, lrDirect + lrIntegral, rMax));
xLimited := rOut <= rMin OR rOut >= rMax;
rLastActual := rActual;
rLastGain := rGain;
xRunning := TRUE;
xResume := FALSE;
END_FUNCTION_BLOCK
