eyebake_control_library(sheet_art source_art pugixml::pugixml)
