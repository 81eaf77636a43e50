// The flow temperature that keeps the house warm at this outdoor temperature.
FUNCTION F_HeatingCurve : REAL
VAR_INPUT
    rOutdoor : REAL;
    stSettings : ST_Settings;
END_VAR
F_HeatingCurve := LIMIT(
    stSettings.rFlowMin,
    stSettings.rRoom + stSettings.rSlope * (stSettings.rRoom - rOutdoor),
    stSettings.rFlowMax);
END_FUNCTION
