# A result as JSON, text, JUnit or a page.
weft_part(results report page)
target_link_libraries(weft_results PUBLIC Weft::sim)
