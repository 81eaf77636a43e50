// Scales and filters an analog input, and detects a wire break or an overrange.
// The defaults suit a 4 to 20 mA sensor on a card that maps 0 to 20 mA to 0 to 27648.
FUNCTION_BLOCK FB_AnalogInput
VAR_INPUT
    diRaw : DINT;
    diRawLow : DINT := 5530; // the count at rLow
    diRawHigh : DINT := 27648; // the count at rHigh
    rLow : REAL := 0.0;
    rHigh : REAL := 100.0;
    diWireBreak : DINT := 4977; // at or below this count (3.6 mA) the wire is broken
    diOverrange : DINT := 29030; // at or above this count (21 mA) the sensor has failed
    tFault : TIME := T#100MS; // a shorter fault only freezes the value
    tFilter : TIME; // time constant of the first-order filter
    xSubstitute : BOOL; // on a fault, give rSubstitute in place of the last good value
    rSubstitute : REAL;
END_VAR
VAR_OUTPUT
    rValue : REAL;
    xValid : BOOL; // FALSE on any fault, and before the first good sample
    xWireBreak : BOOL;
    xOverrange : BOOL;
    xBadScale : BOOL; // diRawHigh is not above diRawLow
END_VAR
VAR
    fbCycle : FB_CycleTime;
    tonFault : TON;
    xGood : BOOL;
    lrScaled : LREAL;
    lrFiltered : LREAL;
END_VAR
fbCycle();
xGood := diRaw > diWireBreak AND diRaw < diOverrange;
tonFault(IN := NOT xGood, PT := tFault);
xWireBreak := tonFault.Q AND diRaw <= diWireBreak;
xOverrange := tonFault.Q AND diRaw >= diOverrange;
xBadScale := diRawHigh <= diRawLow;

IF tonFault.Q OR xBadScale THEN
    xValid := FALSE;
ELSIF xGood THEN
    lrScaled := rLow + (rHigh - rLow) * (DINT_TO_LREAL(diRaw) - DINT_TO_LREAL(diRawLow))
        / (DINT_TO_LREAL(diRawHigh) - DINT_TO_LREAL(diRawLow));
    IF xValid AND tFilter > T#0MS THEN
        lrFiltered := lrScaled + (lrFiltered - lrScaled) * EXP(-1000.0 * fbCycle.lrSeconds / TIME_TO_LREAL(tFilter));
    ELSE
        lrFiltered := lrScaled;
    END_IF
    xValid := TRUE;
END_IF
rValue := SEL(xSubstitute AND NOT xValid, LREAL_TO_REAL(lrFiltered), rSubstitute);
END_FUNCTION_BLOCK
