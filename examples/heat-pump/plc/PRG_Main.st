PROGRAM PRG_Main
VAR
END_VAR
PRG_Plant(); // the model overwrites the inputs, so leave it out where real ones are wired
PRG_Demand();
PRG_HeatPump();
END_PROGRAM
