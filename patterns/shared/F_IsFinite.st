// FALSE for infinity and for "not a number", which would otherwise stay in a filter or an integrator for good.
FUNCTION F_IsFinite : BOOL
VAR_INPUT
    rValue : REAL;
END_VAR
VAR
    pBits : POINTER TO DWORD;
END_VAR
pBits := ADR(rValue);
F_IsFinite := (pBits^ AND 16#7F80_0000) <> 16#7F80_0000;
END_FUNCTION
