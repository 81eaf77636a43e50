// Temperatures are in degrees Celsius.
TYPE ST_Settings :
STRUCT
    rRoom : REAL := 21.0;
    rSlope : REAL := 0.67; // flow temperature per degree that it is colder outside than inside
    rFlowMin : REAL := 25.0;
    rFlowMax : REAL := 50.0;
    rFlowBand : REAL := 3.0; // on this far below the setpoint, and off this far above
    rFlowCutOut : REAL := 62.0; // stops every heat source, even within the least run time
    rHeatingLimit : REAL := 16.0; // no heating when it is warmer outside
    rTankOn : REAL := 44.0;
    rTankOff : REAL := 52.0;
    rBivalence : REAL := -5.0; // the backup heater may help only when it is colder outside
    tPreRun : TIME := T#20S;
    tRunOn : TIME := T#2M;
    tFlowTimeout : TIME := T#10S;
    tMinRun : TIME := T#10M;
    tMinRest : TIME := T#5M;
    tStartToStart : TIME := T#20M;
    tBackupDelay : TIME := T#30M;
END_STRUCT
END_TYPE
