# Messages only. Client and simulator each name the methods themselves, which spares the build
# gRPC's generated stubs.
find_program(PROTOC protoc REQUIRED)
set(proto emulator/android/proto/emulator_controller)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

add_custom_command(
  OUTPUT ${generated}/${proto}.pb.cc ${generated}/${proto}.pb.h
  COMMAND ${PROTOC} -I${PROJECT_SOURCE_DIR} --cpp_out=${generated} ${PROJECT_SOURCE_DIR}/${proto}.proto
  DEPENDS emulator_controller.proto)

add_library(troop_proto STATIC ${generated}/${proto}.pb.cc)
target_include_directories(troop_proto SYSTEM PUBLIC ${generated})
target_link_libraries(troop_proto PUBLIC PkgConfig::grpc)
target_compile_options(troop_proto PRIVATE -fno-sanitize=thread)  # troop-sim has no TSan
