#include "formats/files.hpp"

namespace weft::test {
namespace {

class CsvFlows : public WithAFile {};

TEST_F(CsvFlows, EveryWayToWriteItGivesTheSameFlows) {
  for (const char* text :
       {"from,to,size,start\nH0,H1,1.5MB,2.25us\nH2,H3,2kB,0\n",
        "Flows, from, to\n# id, src, dst, "
        "bytes\nSrcHost,DestinationIP,FlowSizeKiB,开始时间(微秒)\n0\u00a0,1,1464.8438,2.25\n2,3,1."
        "953125,0\n",
        "src,dst,bytes,start_ns\n0,1,1500000,2250\n2,3,2000,\n",
        "My \"flows\n\nSource;Destination;Size (MB);Start time "
        "[µs]\nh0;h1;1,5;2,25\n;;;\n2;3;0,002;0\n",
        "sep=;\nFROM;TO;SIZE (KB);START (US);\nH0;H1;1.500;2,250;\nH2;H3;2,0;0;\n",
        "start_s\tflow_size_bytes\tdst_port\tdst\tsrc\n2.25E-06\t1 500 "
        "000\t80\t1\t0\n0\t2000\t80\t3.0\t2.0\n",
        ",from, to ,size,start,note\n0,\"H0\",H1,\"1,500,000\",2.250 "
        "us,\"a,\n\"\"b\"\"\"\n1,H2,H3,2000,0,\n",
        "src_rank,dst_rank,\"Size\n(MB)\",\"Start\n(us)\"\n0,1,1.5,2.25\n2,3,0.002,0\n",
        "源节点,目的IP,流量大小（kB）,开始时间(纳秒)\nH0\u3000,\u200bH1,1500,2250\n\ufeffH2,\"H3 "
        "\",2,0",
        "源,目的,大小（字节）,开始时间（ns）\nH0,H1,1500000,2250\nH2,H3,2000,0"}) {
    EXPECT_EQ(flows_of(plan_of(traffic(text))), "F1 H0 H1 1500000 2250000\nF2 H2 H3 2000 0\n")
        << text;
  }
}

TEST_F(CsvFlows, NamesAreKeptAndWhatIsNotReadIsTold) {
  const Plan plan =
      plan_of(traffic("name,from,to,size,colour\n流一,北京,1,5,red\n,上海,北京,6\nF2,0,上海,7\n",
                      "{kind: custom, hosts: [北京, 上海], links: [{between: [北京, 上海]}]}"));
  EXPECT_EQ(flows_of(plan), "流一 北京 上海 5 0\nF2_ 上海 北京 6 0\nF2 北京 上海 7 0\n");
  EXPECT_THAT(plan.warnings, warns("\"colour\" is not read"));
  EXPECT_THAT(plan.warnings, warns("taken as bytes"));
  EXPECT_THAT(plan_of(traffic("from,to,bytes,note\n0,1,1,500")).warnings, warns("three digits"));
  EXPECT_EQ(flows_of(plan_of(
                traffic("from,to,bytes\nmap,sum,9\nsum,map,9",
                        "{kind: custom, hosts: [map, sum], links: [{between: [map, sum]}]}"))),
            "F1 map sum 9 0\nF2 sum map 9 0\n");
  const Plan other = plan_of(traffic("name,from,to,size,\n#1,0,1,1B\nb,0,1,8mb,why\nc,0,1,0.1MiB"));
  for (const char* words :
       {"taken for a comment", "not as bits", "rounded", "no heading are not read"})
    EXPECT_THAT(other.warnings, warns(words));
}

TEST_F(CsvFlows, WhatIsAmbiguousOrWrongIsRefusedAtItsLine) {
  for (const auto& [row, cause] :
       std::vector<std::pair<std::string, std::string>>{{"0;1;1,500;0", "traffic.decimal"},
                                                        {"0;1;1.500;0", "traffic.decimal"},
                                                        {"0;1;1;5", "start has no unit"},
                                                        {"0;1;2Mb;0", "may mean bits"},
                                                        {"0;1;1.23.4;0", "1.23.4"},
                                                        {"0;1;-1;0", "-1"},
                                                        {"0;1;1;0;9", "has no heading"},
                                                        {"Total;;9;", "has no \"to\""},
                                                        {"0;1;\"1;0", "never closed"},
                                                        {"0;1;1\"2;0", "out of place"},
                                                        {"\xb1\xb1\xbe\xa9;1;1;0", "not UTF-8"},
                                                        {"0;Hx;1;0", "no device 'Hx'"}}) {
    expect_refusal(traffic("from;to;size (kB);start\n\n" + row), 3, cause);
  }
  expect_refusal(traffic("from,to,size,bytes\n"), 1, "the same as an earlier");
  expect_refusal(traffic("from,to,bytes\n0,1,1.000"), 2, "traffic.decimal");
  expect_refusal(traffic("from\tto\tsize\n0\t1\t1.000kB"), 2, "traffic.decimal");
  expect_refusal(traffic("from,to,bytes,,\n0,1,64,000,"), 2, "\"000\" has no heading");
  expect_refusal(traffic("from,to,bytes,,note\n0,1,64,000,"), 2, "\"000\" has no heading");
  expect_refusal(traffic("from,to,size (4KiB)\n0,1,2"), 1, "a number in its unit");
  expect_refusal(traffic("from,to,bytes,start (\xb5s)\n0,1,2,5"), 2, "not UTF-8");
  expect_refusal(traffic("name,from,to,bytes\na,0,1,1\nb,1,2,2\nTOTAL:,1,3,3"), 4, "of totals");
  expect_refusal(traffic("bytes,from,to\n1,0,1\n1,合计,1"), 3, "of totals");
  expect_refusal(traffic("from,to,\"size\n(B)\"\n0,1,x"), 3, "should be a size");
  expect_refusal(traffic("from,to\n"), 1, "no size");
  const std::string yaml = traffic("from;to;size (kB)\n0;1;1,500\n");
  EXPECT_EQ(plan_of(yaml, {"traffic.decimal=comma"}).traffic.flows[0].bytes, 1500);
  EXPECT_EQ(plan_of(yaml, {"traffic.decimal=point"}).traffic.flows[0].bytes, 1'500'000);
}

TEST_F(CsvFlows, AFlowMayBeNamedTotal) {
  EXPECT_EQ(flows_of(plan_of(traffic("name,from,to,bytes\na,H0,H1,5\nTotal,H1,H2,5\nsum,1,2,7\n"))),
            "a H0 H1 5 0\nTotal H1 H2 5 0\nsum H1 H2 7 0\n");
  expect_refusal(traffic("name,from,to,bytes\na,H0,H1,5\nTotal,,,5\n"), 3, "of totals");
}

}  // namespace
}  // namespace weft::test
