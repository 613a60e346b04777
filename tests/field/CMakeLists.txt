ocellus_test(field
  SOURCES color_words_test.cpp description_test.cpp presets_test.cpp
  LIBRARIES ocellus::field)
