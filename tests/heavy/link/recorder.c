/* Stands in for an IDE or for ssh.exe: records how it was started. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void record(FILE *file, const wchar_t *text) {
  char utf8[8192] = "";
  if (text) WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, sizeof utf8, NULL, NULL);
  fprintf(file, "%s\t", utf8);
}

int main(int count, char **arguments) {
  if (count == 2 && !strcmp(arguments[1], "-V")) return 0;
  FILE *file = fopen("C:\\started.tsv", "ab");
  record(file, GetCommandLineW());
  record(file, _wgetenv(L"CTRLX_MCP_DIR"));
  record(file, _wgetenv(L"CTRLX_MCP_ACCESS"));
  fputs("\n", file);
  fclose(file);
  fputs("Connection refused\n", stderr);
  return 255;
}
