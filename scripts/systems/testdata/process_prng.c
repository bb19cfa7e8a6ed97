/* Every Go program for Windows takes its random numbers from bcryptprimitives.dll, which Wine 8
 * lacks. This is the one function that Go needs of it. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, (ULONG)size);
}
