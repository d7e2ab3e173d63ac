# make BUILD=FOLDER device                      needs only a C compiler
# make BUILD=FOLDER ROCM=FOLDER [CLANG=PROGRAM] also the programs, against that ROCm

CLANG ?= $(ROCM)/llvm/bin/clang
ARCHITECTURES := gfx908 gfx90a gfx942 gfx950

WARNINGS := -Wall -Wextra
USE_ROCM := -isystem $(ROCM)/include -D__HIP_PLATFORM_AMD__ -L$(ROCM)/lib -Wl,-rpath,$(ROCM)/lib -lrocprofiler-sdk-roctx

.PHONY: all device
all: device $(addprefix $(BUILD)/,steps hipsteps hipcalls librocprof-trace-decoder.so $(ARCHITECTURES:%=kernels.%.co))
device: $(BUILD)/libsimulated-gpu.so

$(BUILD):
	mkdir -p $@

$(BUILD)/libsimulated-gpu.so: $(wildcard device/*) | $(BUILD)
	$(CC) -std=gnu11 -O2 $(WARNINGS) $(CFLAGS) -shared -fPIC -fvisibility=hidden -pthread -o $@ $(filter %.c,$^) -ldl

$(BUILD)/steps: programs/steps.cpp programs/gpu.cpp programs/gpu.hpp programs/kernels.hpp | $(BUILD)
	$(CXX) -std=c++17 $(WARNINGS) -pthread -o $@ $(filter %.cpp,$^) $(USE_ROCM) -lhsa-runtime64

$(BUILD)/hipsteps: programs/hipsteps.cpp programs/hip.hpp programs/kernels.hpp | $(BUILD)
	$(CXX) -std=c++17 $(WARNINGS) -o $@ $< $(USE_ROCM) -lamdhip64

$(BUILD)/hipcalls: programs/hipcalls.cpp programs/collectives.cpp $(wildcard programs/*.hpp) | $(BUILD)
	$(CXX) -std=c++17 $(WARNINGS) -pthread -o $@ $(filter %.cpp,$^) $(USE_ROCM) -lamdhip64 -lrocprofiler-register

$(BUILD)/librocprof-trace-decoder.so: programs/decoder.cpp device/traced_wave.h | $(BUILD)
	$(CXX) -std=c++17 $(WARNINGS) -shared -fPIC -o $@ $< -isystem $(ROCM)/include

$(BUILD)/kernels.%.co: programs/kernels.hip | $(BUILD)
	$(CLANG) -x hip --offload-arch=$* --offload-device-only --no-gpu-bundle-output -nogpuinc -nogpulib \
	    -mcode-object-version=5 -O2 -gline-tables-only -o $@ $(abspath $<)
