// Tells when the compressor may start and stop. Short runs starve it of oil, and quick restarts overheat it.
FUNCTION_BLOCK FB_CompressorGuard
VAR_INPUT
    xRunning : BOOL;
    tMinRun : TIME;
    tMinRest : TIME;
    tStartToStart : TIME;
END_VAR
VAR_OUTPUT
    xMayStart : BOOL;
    xMayStop : BOOL;
    xStarted : BOOL; // for one call
END_VAR
VAR
    trigStart : R_TRIG;
    tonRun : TON;
    tofRest : TOF;
    tofStart : TOF;
END_VAR
trigStart(CLK := xRunning, Q => xStarted);
tonRun(IN := xRunning, PT := tMinRun);
tofRest(IN := xRunning, PT := tMinRest);
tofStart(IN := xStarted, PT := tStartToStart);
xMayStart := NOT tofRest.Q AND NOT tofStart.Q;
xMayStop := tonRun.Q OR NOT xRunning;
END_FUNCTION_BLOCK
