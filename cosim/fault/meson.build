fault_cursor = static_library('fault_cursor', 'cursor.c', include_directories: root)
fault = declare_dependency(
  dependencies: mars,
  link_with: [fault_cursor, static_library('fault', 'fault.c', dependencies: mars)])
