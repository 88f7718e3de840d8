# A result as JSON, text, JUnit or a page.
weft_part(results report page)
weft_optimise(weft_results -O1)
target_link_libraries(weft_results PUBLIC Weft::sim)
