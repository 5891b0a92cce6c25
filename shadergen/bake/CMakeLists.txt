add_library(kiln_bake STATIC bake.cpp cache.cpp chunk_store.cpp baked_pack.cpp digest.cpp merge.cpp variant_compiler.cpp
            compile_record.cpp grouped_diagnostics.cpp input_files.cpp spec_effects.cpp)
target_include_directories(kiln_bake PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_bake PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_bake PUBLIC kiln_project
                      PRIVATE kiln_found::xxhash kiln_found::zstd kiln_found::spirv_tools Threads::Threads)
