{attribute 'qualified_only'}
TYPE E_Fault :
(
    NoFault := 0,
    NoFlow,
    Sensor,
    Pressure // locks only the compressor; the backup heater takes over
);
END_TYPE
