set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# proto_library(NAME [GRPC] FILES stem... [DEPS dependency...])
function(proto_library name)
  cmake_parse_arguments(arg "GRPC" "" "FILES;DEPS" ${ARGN})
  add_library(${name} STATIC)
  foreach(stem IN LISTS arg_FILES)
    set(base ${generated}/proto/${stem})
    set(outputs ${base}.pb.h ${base}.pb.cc)
    set(plugin)
    if(arg_GRPC)
      list(APPEND outputs ${base}.grpc.pb.h ${base}.grpc.pb.cc)
      set(plugin --grpc_out=${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out=${generated}
              ${plugin} ${CMAKE_CURRENT_SOURCE_DIR}/${stem}.proto
      DEPENDS ${stem}.proto)
    target_sources(${name} PRIVATE ${outputs})
    set_property(TARGET ${name} APPEND PROPERTY EYEBAKE_FILES proto/${stem}.proto)
  endforeach()
  target_include_directories(${name} SYSTEM PUBLIC ${generated})
  target_compile_options(${name} PRIVATE -O1 -w)
  # protoc gives each file's tables the same names.
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf ${arg_DEPS})
endfunction()

proto_library(bake_proto FILES bake)
proto_library(film_proto FILES film DEPS bake_proto)
proto_library(format2_proto FILES format2 DEPS bake_proto)
proto_library(farm_proto FILES batch blob job work)
proto_library(farm_grpc GRPC FILES farm DEPS farm_proto gRPC::grpc++)
